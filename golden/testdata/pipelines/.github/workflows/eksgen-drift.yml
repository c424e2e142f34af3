name: eksgen drift

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  plan:
    name: drift in ${{ matrix.environment }}
    runs-on: ["self-hosted","linux"]
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        include:
          - environment: "dev"
            region: "eu-west-1"
            kubectl: v1.36.0
            audience: sts.amazonaws.com
            role: "arn:aws:iam::123456789012:role/store-dev-ci-review"
          - environment: "prod"
            region: "eu-west-1"
            kubectl: v1.36.0
            audience: sts.amazonaws.com
            role: "arn:aws:iam::210987654321:role/store-prod-ci-review"
    env:
      ENVIRONMENT: ${{ matrix.environment }}
      EKSGEN_ASSUME_ROLE: ""
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: opentofu/setup-opentofu@a1320f892987e89d278cc92dc5adc984fb93aca4 # v2.0.2
        with:
          tofu_version: "1.11.5"
          tofu_wrapper: false
      - uses: azure/setup-kubectl@829323503d1be3d00ca8346e5391ca0b07a9ab0d # v5.1.0
        with:
          version: ${{ matrix.kubectl }}
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          aws-region: ${{ matrix.region }}
          audience: ${{ matrix.audience }}
          role-to-assume: ${{ matrix.role }}
      - id: plan
        name: Plan both roots, and fail if either would change
        run: bash "scripts/deploy-$ENVIRONMENT.sh" --plan --fail-on-change 2>&1 | tee "$RUNNER_TEMP/plan.log"
      - name: Show the plan in the summary
        if: ${{ !cancelled() && steps.plan.outcome != 'skipped' }}
        # A summary holds 1 MiB, and the verdict is at the end.
        run: |
          {
            printf '### %s\n\n' "$ENVIRONMENT"
            sed '/: Refreshing state\.\.\./d; s/^/    /' "$RUNNER_TEMP/plan.log" | tail -c 900000
          } >>"$GITHUB_STEP_SUMMARY"
