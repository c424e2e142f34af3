name: eksgen deploy one environment

on:
  workflow_call:
    inputs:
      environment: { type: string, required: true }
      protected: { type: boolean, required: true }
      region: { type: string, required: true }
      kubectl: { type: string, required: true }
      audience: { type: string, required: true }
      review-role: { type: string, required: true }
      apply-role: { type: string, required: true }

permissions:
  actions: read
  contents: read
  id-token: write

defaults:
  run:
    shell: bash

env:
  ENVIRONMENT: ${{ inputs.environment }}

jobs:
  plan:
    runs-on: ["self-hosted","linux"]
    timeout-minutes: 30
    outputs:
      digests: ${{ steps.plan.outputs.digests }}
    env:
      EKSGEN_ASSUME_ROLE: ""
    steps:
      # GitHub makes a missing environment by itself, with no one to wait for.
      - name: Require reviewers for a protected environment
        if: ${{ inputs.protected }}
        env:
          TOKEN: ${{ github.token }}
        run: |
          curl --silent --show-error --fail --header @<(echo "Authorization: Bearer $TOKEN") \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/environments/$ENVIRONMENT" |
            jq -e 'any(.protection_rules[]; .type == "required_reviewers")' || {
            echo "::error::$ENVIRONMENT is protected, so its GitHub environment needs required reviewers (Settings, Environments)."
            exit 1
          }
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: opentofu/setup-opentofu@a1320f892987e89d278cc92dc5adc984fb93aca4 # v2.0.2
        with:
          tofu_version: "1.11.5"
          tofu_wrapper: false
      - uses: azure/setup-kubectl@829323503d1be3d00ca8346e5391ca0b07a9ab0d # v5.1.0
        with:
          version: ${{ inputs.kubectl }}
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          aws-region: ${{ inputs.region }}
          audience: ${{ inputs.audience }}
          role-to-assume: ${{ inputs.review-role }}
      - id: plan
        name: Plan
        run: |
          bash "scripts/deploy-$ENVIRONMENT.sh" --plan 2>&1 | tee "$RUNNER_TEMP/plan.log"
          echo "digests=$(sed -n 's/^Plan digest: //p' "$RUNNER_TEMP/plan.log" | paste -sd ' ' -)" >>"$GITHUB_OUTPUT"
      - name: Show the plan in the summary
        if: ${{ !cancelled() && steps.plan.outcome != 'skipped' }}
        # A summary holds 1 MiB, and the verdict is at the end.
        run: |
          {
            printf '### %s\n\n' "$ENVIRONMENT"
            sed '/: Refreshing state\.\.\./d; s/^/    /' "$RUNNER_TEMP/plan.log" | tail -c 900000
          } >>"$GITHUB_STEP_SUMMARY"

  apply:
    needs: plan
    environment: ${{ inputs.environment }}
    runs-on: ["self-hosted","linux"]
    timeout-minutes: 350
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
          version: ${{ inputs.kubectl }}
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          aws-region: ${{ inputs.region }}
          audience: ${{ inputs.audience }}
          role-to-assume: ${{ inputs.apply-role }}
          role-duration-seconds: 21600
      - name: Apply the plan that was approved, and no other
        env:
          DIGESTS: ${{ needs.plan.outputs.digests }}
        run: |
          read -ra digests <<<"${DIGESTS:?no plan was made}"
          flags=(--yes)
          for digest in "${digests[@]}"; do flags+=(--expect-plan "$digest"); done
          [ "${#digests[@]}" -gt 1 ] || flags+=(--only "${DIGESTS%%:*}")
          bash "scripts/deploy-$ENVIRONMENT.sh" "${flags[@]}"

  # The platform root cannot be planned until the cluster and its outputs exist. Then it gets a plan and an approval of its own.
  plan-platform:
    needs: [plan, apply]
    if: ${{ !contains(needs.plan.outputs.digests, 'platform:') }}
    runs-on: ["self-hosted","linux"]
    timeout-minutes: 30
    outputs:
      digests: ${{ steps.plan.outputs.digests }}
    env:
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
          version: ${{ inputs.kubectl }}
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          aws-region: ${{ inputs.region }}
          audience: ${{ inputs.audience }}
          role-to-assume: ${{ inputs.review-role }}
      - id: plan
        name: Plan
        run: |
          bash "scripts/deploy-$ENVIRONMENT.sh" --plan --only platform 2>&1 | tee "$RUNNER_TEMP/plan.log"
          echo "digests=$(sed -n 's/^Plan digest: //p' "$RUNNER_TEMP/plan.log" | paste -sd ' ' -)" >>"$GITHUB_OUTPUT"
      - name: Show the plan in the summary
        if: ${{ !cancelled() && steps.plan.outcome != 'skipped' }}
        # A summary holds 1 MiB, and the verdict is at the end.
        run: |
          {
            printf '### %s\n\n' "$ENVIRONMENT"
            sed '/: Refreshing state\.\.\./d; s/^/    /' "$RUNNER_TEMP/plan.log" | tail -c 900000
          } >>"$GITHUB_STEP_SUMMARY"

  apply-platform:
    needs: plan-platform
    environment: ${{ inputs.environment }}
    runs-on: ["self-hosted","linux"]
    timeout-minutes: 350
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
          version: ${{ inputs.kubectl }}
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          aws-region: ${{ inputs.region }}
          audience: ${{ inputs.audience }}
          role-to-assume: ${{ inputs.apply-role }}
          role-duration-seconds: 21600
      - name: Apply the plan that was approved, and no other
        env:
          DIGESTS: ${{ needs.plan-platform.outputs.digests }}
        run: |
          read -ra digests <<<"${DIGESTS:?no plan was made}"
          flags=(--yes)
          for digest in "${digests[@]}"; do flags+=(--expect-plan "$digest"); done
          [ "${#digests[@]}" -gt 1 ] || flags+=(--only "${DIGESTS%%:*}")
          bash "scripts/deploy-$ENVIRONMENT.sh" "${flags[@]}"
