package actions

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

const defaultWikiTimeout = "30m"

var _ action.Action = wikiSyncAction{}

type wikiSyncAction struct{ handle *session.Handle }

type wikiSyncConfig struct {
	WorkspaceID string       `tfsdk:"workspace_id"`
	WebhookURL  string       `tfsdk:"webhook_url"`
	Kind        types.String `tfsdk:"kind"`
	Timeout     types.String `tfsdk:"timeout"`
}

func (wikiSyncAction) Metadata(_ context.Context, req action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_wiki_sync"
}

func (wikiSyncAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Brings a workspace's wiki up to date with its sources, and waits for the result. " +
			"It prints its progress, and fails naming each source that failed; the others stay indexed. " +
			"A run covers the whole workspace, and costs money unless it has nothing to do.\n\n" +
			"Trigger it on `before_create` and `before_update`, because Terraform does not run a failed `after_*` action again. " +
			"It then waits only for what its own arguments refer to, not for the triggering resource's inputs, " +
			"so take `workspace_id` from the sources. Where sources can be removed, take it from a `terraform_data` " +
			"that lists them, or the run can overtake a withdrawal. Needs Terraform 1.14.1.",
		Attributes: map[string]schema.Attribute{
			"workspace_id": schema.StringAttribute{
				Required:            true,
				MarkdownDescription: "The workspace whose wiki to update.",
				Validators:          validators.Of(validators.IDOf("envai_workspace", rules.WorkspaceID)),
			},
			"webhook_url": schema.StringAttribute{
				Required:  true,
				WriteOnly: true,
				MarkdownDescription: "A public `https://` address of yours, to which the server posts the run's events. " +
					"The API requires one, although this action does not depend on it. It may hold a token: plans do not show it.",
				Validators: validators.Of(checkWebhookURL),
			},
			"kind": optionalString(
				"`inbox` indexes new sources, `outbox` deletes withdrawn ones, and `sync` does both. Default: `sync`.",
				stringvalidator.OneOf(string(envaiclient.WikiInbox), string(envaiclient.WikiOutbox), string(envaiclient.WikiSync))),
			"timeout": optionalString(
				"How long to wait, such as `2h`. A run cannot be cancelled, so it goes on afterwards. Default: `"+defaultWikiTimeout+"`.",
				parses(parseTimeout)),
		},
	}
}

// checkWebhookURL does not quote the URL, which often holds a token.
func checkWebhookURL(text string) error {
	if u, err := url.Parse(text); err != nil || u.Scheme != "https" || u.Hostname() == "" {
		return errors.New("it must be a URL that starts with https://")
	}
	return nil
}

func (a wikiSyncAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config wikiSyncConfig
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	s, ok := a.handle.Session(&resp.Diagnostics)
	if !ok || resp.Diagnostics.HasError() {
		return
	}
	summary := "Cannot update the wiki of workspace " + config.WorkspaceID
	timeout, err := parseTimeout(cmp.Or(config.Timeout.ValueString(), defaultWikiTimeout))
	if err != nil {
		session.Report(&resp.Diagnostics, summary, err)
		return
	}
	progress := startProgress(ctx, resp)
	defer progress.finish()
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s", timeout))
	defer cancel()

	// A key that was used before would only give back that earlier run.
	kind := cmp.Or(envaiclient.WikiRunKind(config.Kind.ValueString()), envaiclient.WikiSync)
	run, err := s.Client.StartWikiRun(ctx, config.WorkspaceID, kind, config.WebhookURL, rand.Text())
	if envaiclient.IsOutcomeUnknown(err) {
		err = fmt.Errorf("the run may have started, and starting another is safe: %w", err)
	}
	if err == nil {
		run, err = awaitWikiRun(ctx, s.Client, config.WorkspaceID, run, progress.print)
	}
	if err != nil {
		session.Report(&resp.Diagnostics, summary, err)
		return
	}

	report := wikiReport{s.Client, config.WorkspaceID, run}
	if problems := report.problems(ctx); problems != "" {
		resp.Diagnostics.AddWarning("The wiki run reported problems with its sources", problems)
	}
	if failure := report.failure(ctx); failure != "" {
		resp.Diagnostics.AddError(summary, failure)
	}
}

// awaitWikiRun polls until the run has ended, and shows each change.
func awaitWikiRun(ctx context.Context, client *envaiclient.Client, workspaceID string, run envaiclient.WikiOperation, show func(string)) (envaiclient.WikiOperation, error) {
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval, pace.MaxInterval = 100*time.Millisecond, 5*time.Second
	id, shown := run.ID, ""
	for {
		if line := client.Printable(describeWikiRun(run)); line != shown {
			show(line)
			shown = line
		}
		if run.Finished() {
			return run, nil
		}
		select {
		case <-time.After(pace.NextBackOff()):
		case <-ctx.Done():
			return run, fmt.Errorf("stopped waiting for run %s, which goes on at the server: %w", client.Printable(id), context.Cause(ctx))
		}

		latest, err := client.GetWikiOperation(ctx, workspaceID, id)
		switch {
		case err == nil:
			run = latest
		case ctx.Err() != nil: // the next round says so
		case envaiclient.IsTransient(err):
			// The run outlasts an outage, so the wait does too.
			show("Cannot read the run's state, and will ask again: " + err.Error())
		default:
			return run, fmt.Errorf("cannot follow run %s, which may still be going on: %w", client.Printable(id), err)
		}
	}
}
