package actions

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

var _ ephemeral.EphemeralResourceWithClose = ephemeralAPIKey{}

// privateKeyID is the private state key under which Open saves the API key's id for Close.
const privateKeyID = "id"

type ephemeralAPIKey struct {
	handle *session.Handle
	// revocations holds the cleanup that revokes each key, by key id. Terraform does not call
	// Close when a run fails, so the provider also runs the cleanups when it exits.
	revocations *sync.Map
}

type ephemeralAPIKeyModel struct {
	models.APIKey
	models.SpendLimitBlock
	ExpiresIn types.String `tfsdk:"expires_in"`
	Token     types.String `tfsdk:"token"`
}

func (ephemeralAPIKey) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = "envai_api_key"
}

func (ephemeralAPIKey) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "An API key for one run. It is made when Terraform opens it, in plan and again in apply, " +
			"and revoked when the run ends, also if it fails or is stopped, so do not store its token. Nothing is stored in the plan or the state. " +
			"On the current API it needs the provider's `login`.",
		Blocks: map[string]schema.Block{"spend_limit": spendLimitBlock()},
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{
				MarkdownDescription: descriptions.APIKeyName + descriptions.MaxLength(rules.MaxNameLength),
				Required:            true,
				CustomType:          values.TextType{},
				Validators:          validators.ObjectName(),
			},
			"expires_in": schema.StringAttribute{
				MarkdownDescription: "How long the key lasts if the run is killed before it can revoke it. " +
					"The default is the shortest that the server has: `1h`, or `" + rules.DefaultKeyWindow + "` on the older API (without projects).",
				Optional:   true,
				Computed:   true,
				Validators: []validator.String{stringvalidator.OneOf(rules.KeyWindows...)},
			},
			"scopes": schema.SetAttribute{
				MarkdownDescription: descriptions.APIKeyScopes,
				Optional:            true,
				Computed:            true,
				ElementType:         types.StringType,
				Validators:          validators.KeyScopes(),
			},
			"project_id": schema.StringAttribute{
				MarkdownDescription: "The project that the key gives access to. The default is the provider's project.",
				Optional:            true,
				Computed:            true,
				Validators:          validators.ProjectID(),
			},
			"id":    schema.StringAttribute{MarkdownDescription: descriptions.APIKeyID, Computed: true},
			"token": schema.StringAttribute{MarkdownDescription: descriptions.APIKeyToken, Computed: true, Sensitive: true},
			"expires_at": schema.StringAttribute{
				MarkdownDescription: descriptions.APIKeyExpiresAt + " The key is revoked earlier, when the run ends.",
				Computed:            true,
				CustomType:          timetypes.RFC3339Type{},
			},
		},
	}
}

func (e ephemeralAPIKey) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var model ephemeralAPIKeyModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	s, _ := e.handle.Session(&resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	summary := fmt.Sprintf("Cannot create API key %q", model.Name.Clean())
	s, err := s.ForProject(ctx, model.ProjectID.ValueString())
	if err != nil {
		session.Report(&resp.Diagnostics, summary, err)
		return
	}
	if model.ExpiresIn.IsNull() {
		model.ExpiresIn = types.StringValue(shortestKeyLifetime(ctx, s))
	}

	fields := model.Fields(model.ExpiresIn.ValueString())
	fields.SpendLimit = model.LimitField()
	key, err := s.Inventory.MintAPIKey(envaiclient.ForEphemeralWrite(ctx), fields)
	if err != nil {
		session.Report(&resp.Diagnostics, summary, err)
		return
	}
	e.revocations.Store(key.ID, s.Client.AddCleanup("revoke API key "+key.ID, func(ctx context.Context) error {
		return s.Inventory.RevokeAPIKey(envaiclient.ForEphemeralWrite(ctx), key.ID)
	}))
	minted := models.FromAPIKey(key)
	minted.ProjectID, _ = s.ProjectID(ctx) // This cannot fail: creating the key has already looked it up.
	minted.Name = model.Name               // Terraform requires arguments to be returned as configured.
	model.APIKey, model.Token = minted, types.StringValue(key.Token)
	resp.Diagnostics.Append(resp.Result.Set(ctx, &model)...)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, privateKeyID, fmt.Appendf(nil, "%q", key.ID))...)
}

func shortestKeyLifetime(ctx context.Context, s *session.Session) string {
	if generation, _ := s.Client.Generation(ctx); generation == envaiclient.Current {
		return "1h"
	}
	return rules.DefaultKeyWindow
}

func (e ephemeralAPIKey) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	saved, diags := req.Private.GetKey(ctx, privateKeyID)
	resp.Diagnostics.Append(diags...)
	if resp.Diagnostics.HasError() {
		return
	}
	var id string
	err := json.Unmarshal(saved, &id)
	if revocation, opened := e.revocations.Load(id); opened {
		err = revocation.(*envaiclient.Cleanup).Run(ctx)
	}
	if err != nil {
		session.Report(&resp.Diagnostics, fmt.Sprintf("Cannot revoke API key %q", id),
			fmt.Errorf("%w\n\nThe provider tries again when it exits. If that fails too, the key works until it expires", err))
	}
}
