"""The sources in `registry`, and the readers that turn their files into `records`."""
