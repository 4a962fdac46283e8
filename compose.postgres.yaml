# Two processes, a shard each, on PostgreSQL. Put DISCORD_TOKEN and POSTGRES_PASSWORD (letters and
# digits) in .env, then: docker compose -f compose.postgres.yaml up -d
x-bot: &bot
  build: .
  env_file: .env
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped

x-shared: &shared
  BIRDTABLE_DATABASE: postgresql://birdtable:${POSTGRES_PASSWORD:?set it in .env}@postgres/birdtable
  BIRDTABLE_SHARD_COUNT: "2"

services:
  shard-0:
    <<: *bot
    environment:
      <<: *shared
      BIRDTABLE_SHARDS: "0"

  shard-1:
    <<: *bot
    environment:
      <<: *shared
      BIRDTABLE_SHARDS: "1"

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
