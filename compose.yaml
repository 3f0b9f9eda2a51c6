# LexReview on PostgreSQL and Redis. To train on a GPU, add compose.gpu.yaml.
# docs/deployment.md has the steps.

x-lexreview: &lexreview
  build:
    context: .
    args:
      TORCH_INDEX: ${TORCH_INDEX:-}
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  environment:
    DATABASE_URL: postgresql://lexreview@postgres/lexreview
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    CELERY_BROKER_URL: redis://redis/0
    LEXREVIEW_URL: ${LEXREVIEW_URL:-}
    LEXREVIEW_PROXY: ${LEXREVIEW_PROXY:-}
    LEXREVIEW_HSTS_SUBDOMAINS: ${LEXREVIEW_HSTS_SUBDOMAINS:-}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *lexreview
    command: [serve, --only, web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/health/').raise_for_status()"]
      interval: 30s
      start_period: 60s
  workers:
    <<: *lexreview
    command: [serve, --only, workers]
  beat:
    <<: *lexreview
    command: [serve, --only, beat]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: lexreview
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, lexreview]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs are kept in the database, and lost messages are sent again.
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
