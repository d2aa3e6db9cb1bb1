"""Reading a free message: what it asks for or states, and which places it is about."""
