#!/bin/sh
# A container's command: `forkcast run`, and a pause if that ends unasked, a crash included.
# Docker restarts at once whatever has run for 10 s, and Discord resets a token that connects
# 1,000 times in a day.

stopping='' child=''
trap 'stopping=yes; kill "$child" 2>/dev/null' TERM INT

# Run a command to its end, passing a stop on to it. A signal cuts `wait` short.
supervise() {
    "$@" &
    child=$!
    [ -z "$stopping" ] || kill "$child"
    wait "$child"
    status=$?
    while kill -0 "$child" 2>/dev/null; do
        wait "$child"
        status=$?
    done
}

supervise forkcast run "$@"
if [ -z "$stopping" ]; then
    ended=$status minutes=2
    # With no data yet, each start downloads the town from Overpass, a shared service.
    [ -e "$FORKCAST_DATA/generations/CURRENT" ] || minutes=30
    echo "Forkcast ended with status $ended. Waiting $minutes minutes before a restart." >&2
    supervise sleep $((minutes * 60))
    [ -n "$stopping" ] || exit "$ended"
fi
# 143 is a SIGTERM that ended the pause, or came before Forkcast had begun.
[ "$status" -eq 143 ] || exit "$status"
