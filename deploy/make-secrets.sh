#!/bin/sh
# Writes new secrets to a file, for docker compose or for the demo overlay's Secret.
set -eu
file=${1:?usage: make-secrets.sh FILE}
if [ -e "$file" ]; then
  echo "$file exists, and stored data may depend on its secrets; nothing was written" >&2
  exit 1
fi

# It starts with letters, since NATS would read leading digits as a number.
random() { echo "hf$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"; }
postgres=$(random)
nats=$(random)

umask 077
{
  echo "HOLDFAST_SECRET=$(random)"
  echo "HOLDFAST_ADMIN_KEY=$(random)"
  echo "POSTGRES_PASSWORD=$postgres"
  echo "NATS_PASSWORD=$nats"
  echo "NATS_URL=nats://holdfast:$nats@nats:4222"
  for name in checkout gift_card gateway bank reconcile merchant; do
    echo "$(echo "$name" | tr a-z A-Z)_DATABASE_URL=postgres://holdfast:$postgres@postgres:5432/holdfast_$name"
  done
} >"$file"
