# The whole system on one machine, with sample data:
#   sh deploy/make-secrets.sh .env && docker compose up --build
name: holdfast

x-settings: &settings
  HOLDFAST_SECRET: ${HOLDFAST_SECRET:?run sh deploy/make-secrets.sh .env}
  HOLDFAST_ADMIN_KEY: ${HOLDFAST_ADMIN_KEY:?run sh deploy/make-secrets.sh .env}
  HOLDFAST_SANDBOX: 'true'
  NATS_URL: nats://holdfast:${NATS_PASSWORD}@nats:4222
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318

x-image: &image
  image: holdfast:0.2.0
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-service: &service
  <<: *image
  restart: unless-stopped
  stop_grace_period: 25s
  depends_on:
    migrate: { condition: service_completed_successfully }
    nats: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:' + process.env.PORT + '/readyz').then((r) => process.exit(+!r.ok))"]
    interval: 5s
    timeout: 5s
    start_period: 60s

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    command:
      [
        postgres,
        --max_connections=200,
        --shared_buffers=512MB,
        --max_wal_size=2GB,
        --jit=off,
        --log_error_verbosity=terse,
      ]
    shm_size: 256mb
    environment:
      POSTGRES_USER: holdfast
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run sh deploy/make-secrets.sh .env}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, since the server that runs during the first set-up listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=holdfast]
      interval: 2s
      start_period: 60s

  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: [nats-server, --config, /etc/nats/holdfast.conf]
    environment:
      NATS_PASSWORD: ${NATS_PASSWORD:?run sh deploy/make-secrets.sh .env}
    volumes: ['nats:/data', './deploy/overlays/demo/nats.conf:/etc/nats/holdfast.conf:ro']
    healthcheck:
      test: [CMD, wget, -qO, /dev/null, 'http://127.0.0.1:8222/healthz']
      interval: 2s
      start_period: 30s

  jaeger:
    image: jaegertracing/jaeger:2.10.0
    restart: unless-stopped
    ports: ['127.0.0.1:16686:16686']
    healthcheck:
      test: [CMD, wget, -qO, /dev/null, 'http://127.0.0.1:16686/']
      interval: 5s
      start_period: 30s

  migrate:
    <<: *image
    build: .
    pull_policy: build
    command: [migrate]
    environment:
      DATABASE_URL: postgres://holdfast:${POSTGRES_PASSWORD}@postgres:5432/postgres
    depends_on:
      postgres: { condition: service_healthy }

  checkout:
    <<: *service
    command: [serve, checkout]
    environment:
      <<: *settings
      DATABASE_URL: postgres://holdfast:${POSTGRES_PASSWORD}@postgres:5432/holdfast_checkout

  gift-card:
    <<: *service
    command: [serve, gift-card]
    environment:
      <<: *settings
      DATABASE_URL: postgres://holdfast:${POSTGRES_PASSWORD}@postgres:5432/holdfast_gift_card

  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *settings
      DATABASE_URL: postgres://holdfast:${POSTGRES_PASSWORD}@postgres:5432/holdfast_gateway

  bank:
    <<: *service
    command: [serve, bank]
    environment:
      <<: *settings
      DATABASE_URL: postgres://holdfast:${POSTGRES_PASSWORD}@postgres:5432/holdfast_bank

  reconcile:
    <<: *service
    command: [serve, reconcile]
    environment:
      <<: *settings
      DATABASE_URL: postgres://holdfast:${POSTGRES_PASSWORD}@postgres:5432/holdfast_reconcile

  merchant:
    <<: *service
    command: [serve, merchant]
    environment:
      <<: *settings
      DATABASE_URL: postgres://holdfast:${POSTGRES_PASSWORD}@postgres:5432/holdfast_merchant

  edge:
    <<: *service
    command: [serve, edge]
    ports: ['127.0.0.1:${HOLDFAST_PORT:-8080}:8080']
    environment:
      <<: *settings
      HOLDFAST_CHECKOUT_URL: http://checkout:8080
      HOLDFAST_GIFT_CARD_URL: http://gift-card:8080
      HOLDFAST_GATEWAY_URL: http://gateway:8080
      HOLDFAST_BANK_URL: http://bank:8080
      HOLDFAST_RECONCILE_URL: http://reconcile:8080
      HOLDFAST_MERCHANT_URL: http://merchant:8080
      HOLDFAST_DEMO_URL: http://demo:8080
      # For links in the browser, so it is the published address.
      HOLDFAST_JAEGER_URL: http://127.0.0.1:16686
    depends_on:
      checkout: { condition: service_healthy }
      gift-card: { condition: service_healthy }
      gateway: { condition: service_healthy }
      bank: { condition: service_healthy }
      reconcile: { condition: service_healthy }
      merchant: { condition: service_healthy }

  demo:
    <<: *service
    command: [serve, demo]
    environment:
      HOLDFAST_URL: http://edge:8080
      HOLDFAST_ADMIN_KEY: ${HOLDFAST_ADMIN_KEY}
    depends_on:
      edge: { condition: service_healthy }

volumes:
  postgres:
  nats:
