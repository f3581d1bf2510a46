# Prometheus alert rules. They expect the scrape job to be named holdfast.
groups:
  - name: holdfast
    rules:
      - alert: HoldfastServiceDown
        expr: up{job="holdfast"} == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.instance }} cannot be scraped.'
          runbook: docs/monitoring.md#holdfastservicedown

      - alert: HoldfastDatabaseAway
        expr: min by (service) (holdfast_database_up) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.service }} cannot reach PostgreSQL.'
          runbook: docs/monitoring.md#holdfastdatabaseaway

      - alert: HoldfastBusAway
        expr: min by (service) (holdfast_bus_up) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.service }} cannot reach JetStream.'
          runbook: docs/monitoring.md#holdfastbusaway

      - alert: HoldfastErrorRate
        expr: |
          sum by (service) (rate(holdfast_http_request_duration_seconds_count{status=~"5.."}[5m]))
          / sum by (service) (rate(holdfast_http_request_duration_seconds_count[5m])) > 0.02
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.service }} answers {{ $value | humanizePercentage }} of its requests with 5xx.'
          runbook: docs/monitoring.md#holdfasterrorrate

      - alert: HoldfastSlowCheckouts
        expr: |
          histogram_quantile(0.95, sum by (le) (
            rate(holdfast_http_request_duration_seconds_bucket{method="POST", route="/v1/checkouts"}[5m])
          )) > 2.5
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: 'One checkout in twenty takes more than 2.5 seconds.'
          runbook: docs/monitoring.md#holdfastslowcheckouts

      - alert: HoldfastOutboxLag
        expr: max by (service) (holdfast_outbox_oldest_age_seconds) > 60
        for: 2m
        labels: { severity: page }
        annotations:
          summary: 'A message from {{ $labels.service }} has been unconfirmed for {{ $value | humanizeDuration }}.'
          runbook: docs/monitoring.md#holdfastoutboxlag

      - alert: HoldfastConsumerLag
        expr: max by (service) (holdfast_consumer_lag_messages) > 500
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $labels.service }} is {{ $value }} messages behind.'
          runbook: docs/monitoring.md#holdfastconsumerlag

      - alert: HoldfastJobsLate
        expr: max by (service) (holdfast_jobs_oldest_due_age_seconds) > 120
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'A job in {{ $labels.service }} has been due for {{ $value | humanizeDuration }}.'
          runbook: docs/monitoring.md#holdfastjobslate

      - alert: HoldfastWorkStuck
        expr: max by (service) (holdfast_in_flight_oldest_age_seconds) > 600
        for: 1m
        labels: { severity: ticket }
        annotations:
          summary: 'Work in {{ $labels.service }} has not moved for {{ $value | humanizeDuration }}.'
          runbook: docs/monitoring.md#holdfastworkstuck

      - alert: HoldfastDeadLetters
        expr: max by (service) (holdfast_dead_letters) > 0
        labels: { severity: page }
        annotations:
          summary: 'Messages or jobs parked in {{ $labels.service }}: {{ $value }}.'
          runbook: docs/monitoring.md#holdfastdeadletters

      - alert: HoldfastUnknownPayment
        expr: max(holdfast_unknown_payments_oldest_age_seconds) > 120
        labels: { severity: page }
        annotations:
          summary: 'A payment has had no known outcome for {{ $value | humanizeDuration }}.'
          runbook: docs/monitoring.md#holdfastunknownpayment

      - alert: HoldfastBreakerOpen
        expr: max by (bank) (holdfast_breaker_open) == 1
        for: 1m
        labels: { severity: page }
        annotations:
          summary: 'Payments are not being sent to {{ $labels.bank }}.'
          runbook: docs/monitoring.md#holdfastbreakeropen

      - alert: HoldfastOfflineExposure
        expr: max by (store) (holdfast_offline_exposure_minor_units) > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $labels.store }} has had offline payments waiting for 15 minutes.'
          runbook: docs/monitoring.md#holdfastofflineexposure

      - alert: HoldfastOfflineLoss
        expr: |
          max by (store) (holdfast_offline_losses) > (
            max by (store) (last_over_time(holdfast_offline_losses[1d] offset 1h))
            or 0 * max by (store) (holdfast_offline_losses)
          )
        labels: { severity: ticket }
        annotations:
          summary: 'The bank rejected an offline payment of {{ $labels.store }} in the last hour.'
          runbook: docs/monitoring.md#holdfastofflineloss

      - alert: HoldfastOpenBreaks
        expr: sum(max without (instance, pod) (holdfast_open_breaks)) > 0
        for: 1d
        labels: { severity: ticket }
        annotations:
          summary: 'Breaks have been open for a day; now there are {{ $value }}.'
          runbook: docs/monitoring.md#holdfastopenbreaks

      - alert: HoldfastAuditFailed
        expr: |
          holdfast_audit_check_ok == 0
          and on (instance) topk(1, holdfast_audit_finished_timestamp_seconds)
        labels: { severity: page }
        annotations:
          summary: 'The latest audit failed {{ $labels.check }}.'
          runbook: docs/monitoring.md#holdfastauditfailed

      - alert: HoldfastAuditNotRun
        expr: time() - max(max_over_time(holdfast_audit_finished_timestamp_seconds[1d])) > 86400
        for: 12h
        labels: { severity: ticket }
        annotations:
          summary: 'No audit has finished for more than a day.'
          runbook: docs/monitoring.md#holdfastauditnotrun
