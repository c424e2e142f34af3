name: eksgen pull request

on: pull_request

permissions:
  contents: read

defaults:
  run:
    shell: bash

concurrency:
  group: eksgen-pull-request-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ["self-hosted","linux"]
    timeout-minutes: 20
    outputs:
      changed: ${{ steps.changed.outputs.environments }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version: "1.26.8"
          cache: false
      - name: Install eksgen
        env:
          EKSGEN_GIT: "https://git.example.com/tools/eksgen.git"
          EKSGEN_REF: "v0.1.0"
        run: |
          git clone --quiet -- "$EKSGEN_GIT" "$RUNNER_TEMP/eksgen"
          cd "$RUNNER_TEMP/eksgen"
          git checkout --quiet "$EKSGEN_REF" --
          go install ./cmd/eksgen
      - name: Check the spec and the generated files
        run: eksgen check --format github
      - id: changed
        name: Find the environments that change
        env:
          ENVIRONMENTS: |
            {"audience":"sts.amazonaws.com","environment":"dev","kubectl":"v1.36.0","region":"eu-west-1","role":"arn:aws:iam::123456789012:role/store-dev-ci-plan"}
            {"audience":"sts.amazonaws.com","environment":"prod","kubectl":"v1.36.0","region":"eu-west-1","role":"arn:aws:iam::210987654321:role/store-prod-ci-plan"}
        # HEAD is the merge commit, so its first parent is the base.
        run: |
          git -c core.quotePath=false diff --name-only --no-renames HEAD^ HEAD >"$RUNNER_TEMP/changed"
          changed=$(jq -cs --rawfile files "$RUNNER_TEMP/changed" \
            'map(select("/environments/\(.environment)/" as $folder | $files | contains($folder)))' <<<"$ENVIRONMENTS")
          echo "environments=$changed" >>"$GITHUB_OUTPUT"

  plan:
    name: plan ${{ matrix.environment }}
    needs: check
    # A fork gets no OIDC token.
    if: ${{ needs.check.outputs.changed != '[]' && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ["self-hosted","linux"]
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.check.outputs.changed) }}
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
        name: Plan the infrastructure root
        run: bash "scripts/deploy-$ENVIRONMENT.sh" --plan --only infrastructure 2>&1 | tee "$RUNNER_TEMP/plan.log"
      - name: Show the plan in the summary
        if: ${{ !cancelled() && steps.plan.outcome != 'skipped' }}
        # A summary holds 1 MiB, and the verdict is at the end.
        run: |
          {
            printf '### %s\n\n' "$ENVIRONMENT"
            sed '/: Refreshing state\.\.\./d; s/^/    /' "$RUNNER_TEMP/plan.log" | tail -c 900000
          } >>"$GITHUB_STEP_SUMMARY"
