"""The set-up of a contest: its entrants, logins, certificate, broker and TLS proxy."""
