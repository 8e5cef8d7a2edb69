"""Setting a contest up: its entrants, logins, certificate and broker."""
