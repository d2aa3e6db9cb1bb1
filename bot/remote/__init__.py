"""The application in a process of its own, beside the one that talks to Discord.

One interpreter runs one thread at a time. Apart, replies and Discord's protocol each have a core,
and no reply, however slow, can delay a heartbeat or a deferral.
"""
