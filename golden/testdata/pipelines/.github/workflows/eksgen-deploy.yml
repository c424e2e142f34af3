name: eksgen deploy

on:
  push:
    branches: ["trunk"]
    paths: ["eksgen.yaml", "eksgen.yml", "terraform/**", "scripts/**"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

# One deploy at a time, and none is cut off half-way.
concurrency:
  group: eksgen-deploy
  cancel-in-progress: false

jobs:
  check:
    runs-on: ["self-hosted","linux"]
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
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

  deploy-dev:
    needs: check
    uses: ./.github/workflows/eksgen-deploy-environment.yml
    permissions:
      actions: read
      contents: read
      id-token: write
    with:
      environment: "dev"
      protected: false
      region: "eu-west-1"
      kubectl: v1.36.0
      audience: sts.amazonaws.com
      review-role: "arn:aws:iam::123456789012:role/store-dev-ci-review"
      apply-role: "arn:aws:iam::123456789012:role/store-dev-ci-apply"

  deploy-prod:
    needs: deploy-dev
    uses: ./.github/workflows/eksgen-deploy-environment.yml
    permissions:
      actions: read
      contents: read
      id-token: write
    with:
      environment: "prod"
      protected: true
      region: "eu-west-1"
      kubectl: v1.36.0
      audience: sts.amazonaws.com
      review-role: "arn:aws:iam::210987654321:role/store-prod-ci-review"
      apply-role: "arn:aws:iam::210987654321:role/store-prod-ci-apply"
