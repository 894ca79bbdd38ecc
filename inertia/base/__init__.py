"""What every folder uses: errors, checks on arrays, units, result tables, progress and threads."""
