# See docs/operating.md. It builds for amd64 and arm64, on which every dependency has a wheel.
FROM python:3.13-slim-trixie AS build
COPY . /src
RUN python3 -m venv /opt/forkcast && /opt/forkcast/bin/pip install --no-cache-dir /src

FROM python:3.13-slim-trixie
RUN useradd --uid 10001 --create-home forkcast && install -d -o forkcast -g forkcast -m 700 /data
COPY --from=build /opt/forkcast /opt/forkcast
COPY --chmod=755 deploy/serve.sh /usr/local/bin/forkcast-serve
ENV PATH=/opt/forkcast/bin:$PATH FORKCAST_DATA=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/forkcast
VOLUME /data
# The bot's event loop renews this file every 10 s, while it is connected to Discord.
HEALTHCHECK --interval=30s --start-period=15m \
    CMD ["sh", "-c", "find \"$FORKCAST_DATA\" -maxdepth 2 -name connected -newermt '30 seconds ago' | grep -q ."]
CMD ["forkcast-serve"]
