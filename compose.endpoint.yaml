# Two processes that share every press, behind Caddy, on PostgreSQL. docs/several-processes.md has
# the steps. Put DISCORD_TOKEN, DOMAIN and POSTGRES_PASSWORD (letters and digits) in .env, then:
# docker compose -f compose.endpoint.yaml up -d
x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Unlike the default, this one deletes old logs.

x-bot: &bot
  <<: *service
  build: .
  pull_policy: build # Otherwise `up` would run the old image after an upgrade.
  env_file: .env
  depends_on:
    postgres:
      condition: service_healthy
  stop_grace_period: 40s

x-shared: &shared
  BIRDTABLE_DATABASE: postgresql://birdtable:${POSTGRES_PASSWORD:?set it in .env}@postgres/birdtable
  BIRDTABLE_SHARD_COUNT: "2"
  BIRDTABLE_HTTP_HOST: 0.0.0.0
  BIRDTABLE_INTERACTIONS_HOST: 0.0.0.0
  BIRDTABLE_INTERACTIONS_PORT: "8000"

services:
  bot-0:
    <<: *bot
    environment:
      <<: *shared
      BIRDTABLE_SHARDS: "0"
    ports: # /metrics has no authentication, so only this machine may reach it
      - "127.0.0.1:${METRICS_PORT:-9480}:${BIRDTABLE_HTTP_PORT:-8080}"

  bot-1:
    <<: *bot
    environment:
      <<: *shared
      BIRDTABLE_SHARDS: "1"
    ports:
      - "127.0.0.1:${SECOND_METRICS_PORT:-9481}:${BIRDTABLE_HTTP_PORT:-8080}"

  caddy:
    <<: *service
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN:?set it in .env}
      BOTS: bot-0:8000 bot-1:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: birdtable
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "birdtable"]
      interval: 5s
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  caddy:
  postgres:
