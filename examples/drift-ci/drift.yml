name: Envai drift

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: envai-drift

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 30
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
          terraform_wrapper: false # the wrapper changes exit codes

      - name: Find and pull outside changes
        id: pull
        env:
          ENVAI_BASE_URL: ${{ vars.ENVAI_BASE_URL }}
          ENVAI_API_KEY: ${{ secrets.ENVAI_API_KEY }}
          PG_CONN_STR: ${{ secrets.PG_CONN_STR }}
        run: |
          # This build's checksum is not the one in the committed lock file.
          terraform get
          terraform providers lock -fs-mirror="$HOME/.terraform.d/plugins" terraform.local/envai/envai
          terraform init -input=false

          # Exit code 2 means that there is something to report. Exit code 1 fails the job.
          envai-tf drift --diff --format markdown >"$RUNNER_TEMP/drift.md" || [ $? = 2 ]
          status=0
          envai-tf pull >"$RUNNER_TEMP/pull.txt" || status=$?
          [ "$status" = 0 ] || [ "$status" = 2 ]
          echo "status=$status" >>"$GITHUB_OUTPUT"

          {
            printf '## Pull\n\n'
            sed 's/^/    /' "$RUNNER_TEMP/pull.txt"
            echo
            cat "$RUNNER_TEMP/drift.md"
          } >"$RUNNER_TEMP/summary.md"
          cat "$RUNNER_TEMP/summary.md" >>"$GITHUB_STEP_SUMMARY"

      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add --update -- . ':!.terraform.lock.hcl'
          git diff --cached --quiet && exit 0

          # The same changes get the same branch, so each night does not open them again.
          branch=envai-drift/$(git diff --cached | git patch-id --stable | cut -c 1-12)
          gh auth setup-git
          git ls-remote --exit-code origin "refs/heads/$branch" && exit 0

          title="Keep the changes made in Envai"
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' commit -m "$title"
          git push origin "HEAD:refs/heads/$branch"
          head -c 60000 "$RUNNER_TEMP/summary.md" | gh pr create --head "$branch" --title "$title" --body-file -

      - name: Fail if a change is left for a person
        if: steps.pull.outputs.status == '2'
        run: |
          cat "$RUNNER_TEMP/pull.txt"
          exit 1
