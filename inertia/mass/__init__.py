"""Mass, centre and second moment, and their principal axes."""
