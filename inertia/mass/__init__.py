"""Mass, centre and second moment, as sums and as finished numbers, and their principal axes."""
