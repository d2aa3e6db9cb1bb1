"""The records, array routines and text helpers that every other package uses."""
