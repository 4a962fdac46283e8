# Birdtable on SQLite. Put DISCORD_TOKEN in .env, then: docker compose up -d
services:
  birdtable:
    build: .
    env_file: .env
    environment:
      BIRDTABLE_DATABASE: /data/birdtable.db
    volumes:
      - data:/data
    restart: unless-stopped

volumes:
  data:
