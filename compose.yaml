# Put DISCORD_TOKEN and FORKCAST_TOWN in .env, then: docker compose up -d --build
name: forkcast

services:
  bot:
    build: .
    env_file: .env
    environment:
      FORKCAST_DATA: /data # Whatever .env says, so that the data is in the volume.
    volumes:
      - data:/data
    restart: unless-stopped # deploy/serve.sh sets the pace.
    stop_grace_period: 15s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # It rotates, which the default does not.

volumes:
  data:
