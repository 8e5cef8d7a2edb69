"""Playing the shares of a run in other processes, or on a cluster."""
