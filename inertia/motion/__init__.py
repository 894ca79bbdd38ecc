"""Torque-free spin and its stability."""
