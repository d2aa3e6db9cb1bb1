"""`!add`, `!edit` and `!closed`: correcting old data, for one server or one member."""
