name: Envai drift

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: third_party/terraform-provider-envai/go.mod
          cache-dependency-path: third_party/terraform-provider-envai/go.sum
      - run: make -C third_party/terraform-provider-envai install
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # the wrapper turns exit code 2 into 0
      - name: Check for drift
        shell: bash # with pipefail, so that tee keeps the script's exit code
        env:
          ENVAI_BASE_URL: ${{ vars.ENVAI_BASE_URL }}
          ENVAI_API_KEY: ${{ secrets.ENVAI_API_KEY }}
          PG_CONN_STR: ${{ secrets.PG_CONN_STR }}
        run: |
          # This build's checksum is not the one in the committed lock file.
          terraform get
          terraform providers lock -fs-mirror="$HOME/.terraform.d/plugins" terraform.local/envai/envai
          terraform init -input=false
          ./check-drift.sh | tee "$RUNNER_TEMP/report"
      - name: Put the report in the run's summary
        if: failure()
        run: |
          if [ -s "$RUNNER_TEMP/report" ]; then
            printf '## Envai has drifted\n\n'
            sed 's/^/    /' "$RUNNER_TEMP/report"
          else
            echo '## The drift check could not be made'
          fi >>"$GITHUB_STEP_SUMMARY"
