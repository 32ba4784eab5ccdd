package actions

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/wiki"
)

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
			"Use it to run a sync by hand, with `terraform apply -invoke`. To sync whenever the sources change, " +
			"use the `envai_wiki_sync` resource, which also works on OpenTofu.\n\n" +
			"If you trigger the action from a resource, use `before_create` and `before_update`, because Terraform does not run " +
			"a failed `after_*` action again. It waits only for what its own arguments refer to, so take `workspace_id` from the sources. " +
			"Needs Terraform 1.14.1.",
		Attributes: map[string]schema.Attribute{
			"workspace_id": schema.StringAttribute{
				Required:            true,
				MarkdownDescription: "The workspace whose wiki to update.",
				Validators:          validators.Of(validators.IDOf("envai_workspace", rules.WorkspaceID)),
			},
			"webhook_url": schema.StringAttribute{
				Required:            true,
				WriteOnly:           true,
				MarkdownDescription: descriptions.WikiWebhookURL + " It may contain a token, because plans do not show it.",
				Validators:          validators.Of(wiki.CheckWebhookURL),
			},
			"kind": optionalString(
				"`inbox` indexes new sources, `outbox` deletes withdrawn ones, and `sync` does both. Default: `sync`.",
				stringvalidator.OneOf(string(envaiclient.WikiInbox), string(envaiclient.WikiOutbox), string(envaiclient.WikiSync))),
			"timeout": optionalString(
				fmt.Sprintf("How long to wait, such as `2h`. A run cannot be cancelled, so it goes on afterwards. Default: `%.0fm`.", wiki.DefaultTimeout.Minutes()),
				validators.Check(rules.Timeout)),
		},
	}
}

func (a wikiSyncAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config wikiSyncConfig
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	s, ok := a.handle.Session(&resp.Diagnostics)
	if !ok || resp.Diagnostics.HasError() {
		return
	}
	timeout := wiki.DefaultTimeout
	if !config.Timeout.IsNull() {
		var err error
		if timeout, err = rules.ParseTimeout(config.Timeout.ValueString()); err != nil {
			session.Report(&resp.Diagnostics, "Invalid timeout", err)
			return
		}
	}
	progress := startProgress(ctx, resp)
	defer progress.finish()
	s.RunWiki(ctx, wiki.Request{
		WorkspaceID: config.WorkspaceID,
		Kind:        cmp.Or(envaiclient.WikiRunKind(config.Kind.ValueString()), envaiclient.WikiSync),
		WebhookURL:  config.WebhookURL,
		Timeout:     timeout,
		Progress:    progress.print,
	}, &resp.Diagnostics)
}
