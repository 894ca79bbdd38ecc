"""Checking and mending robot models."""
