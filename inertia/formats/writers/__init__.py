"""Writers: `move_*` edits a file in its own format, and `encode_*` writes a model in another."""
