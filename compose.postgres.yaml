# Two processes, a shard each, on PostgreSQL. Put DISCORD_TOKEN and POSTGRES_PASSWORD (letters and
# digits) in .env, then: docker compose -f compose.postgres.yaml up -d
x-bot: &bot
  build: .
  pull_policy: build # Otherwise `up` would run the old image after an upgrade.
  env_file: .env
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 20s
  logging:
    driver: local # Unlike the default, this one deletes old logs.

x-shared: &shared
  BIRDTABLE_DATABASE: postgresql://birdtable:${POSTGRES_PASSWORD:?set it in .env}@postgres/birdtable
  BIRDTABLE_SHARD_COUNT: "2"
  BIRDTABLE_HTTP_HOST: 0.0.0.0

services:
  shard-0:
    <<: *bot
    environment:
      <<: *shared
      BIRDTABLE_SHARDS: "0"
    ports: # /metrics has no authentication, so only this machine may reach it
      - "127.0.0.1:${METRICS_PORT:-9480}:${BIRDTABLE_HTTP_PORT:-8080}"

  shard-1:
    <<: *bot
    environment:
      <<: *shared
      BIRDTABLE_SHARDS: "1"
    ports:
      - "127.0.0.1:${SECOND_METRICS_PORT:-9481}:${BIRDTABLE_HTTP_PORT:-8080}"

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: birdtable
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "birdtable"]
      interval: 5s
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped

volumes:
  postgres:
