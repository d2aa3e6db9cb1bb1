"""From the files that an operator downloaded to one catalogue. `build` is the way in."""
