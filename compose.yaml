# Birdtable on SQLite. Put DISCORD_TOKEN in .env, then: docker compose up -d
services:
  birdtable:
    build: .
    pull_policy: build # Otherwise `up` would run the old image after an upgrade.
    env_file: .env
    environment:
      BIRDTABLE_DATABASE: /data/birdtable.db
      BIRDTABLE_HTTP_HOST: 0.0.0.0
    ports: # /metrics has no authentication, so only this machine may reach it
      - "127.0.0.1:${METRICS_PORT:-9480}:${BIRDTABLE_HTTP_PORT:-8080}"
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 20s
    logging:
      driver: local # Unlike the default, this one deletes old logs.

volumes:
  data:
