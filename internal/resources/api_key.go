package resources

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
)

type apiKeyModel struct {
	models.APIKey
	models.SpendLimitBlock
	ExpiresIn       types.String `tfsdk:"expires_in"`
	RotateBefore    types.String `tfsdk:"rotate_before"`
	RevokeOnDestroy types.Bool   `tfsdk:"revoke_on_destroy"`
	Token           types.String `tfsdk:"token"`
}

type apiKeyKind struct{}

func (apiKeyKind) Describe() lifecycle.Description {
	return lifecycle.Description{
		TypeName:        "envai_api_key",
		Noun:            "API key",
		Schema:          apiKeySchema(),
		Identity:        []string{"id"},
		Name:            "name",
		RequiresReplace: []string{"name", "scopes", "expires_in"},
		NotReturned:     []string{"expires_in", "rotate_before", "revoke_on_destroy", "token"},
	}
}

func (apiKeyKind) Collection(s *session.Session, _ *apiKeyModel) *inventory.Collection[envaiclient.APIKey] {
	return s.Inventory.APIKeys
}

func (apiKeyKind) CustomCreate(ctx context.Context, s *session.Session, write lifecycle.Write[apiKeyModel, envaiclient.APIKey]) (envaiclient.APIKey, error) {
	fields := write.Planned.Fields(write.Planned.ExpiresIn.ValueString())
	fields.SpendLimit = write.Planned.LimitField()
	return s.Inventory.MintAPIKey(ctx, fields)
}

func (apiKeyKind) AbsenceIsNotDrift(*apiKeyModel) bool { return true }

func (apiKeyKind) RemainsAfterDestroy(key *apiKeyModel) bool { return !key.RevokeOnDestroy.ValueBool() }

func (apiKeyKind) IsListed(key envaiclient.APIKey) bool {
	return key.RevokedAt == nil && !expiresWithin(key.ExpiresAt, 0)
}

func (apiKeyKind) FillImported(key envaiclient.APIKey, model *apiKeyModel) {
	model.ExpiresIn = types.StringValue(rules.KeyWindowOf(key.CreatedAt, key.ExpiresAt))
	model.RevokeOnDestroy = types.BoolValue(true)
}

func apiKeySchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An API key. **Its token is stored in the state**; the ephemeral `envai_api_key` stores nothing. " +
			"A key that is revoked, expired or within `rotate_before` of expiring is replaced. " +
			"On the current API, managing keys needs the provider's `login`, but a plan works without it.",
		Blocks: map[string]schema.Block{"spend_limit": spendLimitBlock()},
		Attributes: map[string]schema.Attribute{
			"id":   idAttribute(descriptions.APIKeyID),
			"name": nameAttribute(descriptions.APIKeyName + " Changing it replaces the key."),
			"expires_in": schema.StringAttribute{
				MarkdownDescription: "How long the key is valid: " + descriptions.CodeList(rules.KeyWindows) + ". The default is `" + rules.DefaultKeyWindow + "`, " +
					"and `1h` needs the current API. Changing it replaces the key.",
				Optional:   true,
				Computed:   true,
				Default:    stringdefault.StaticString(rules.DefaultKeyWindow),
				Validators: []validator.String{stringvalidator.OneOf(rules.KeyWindows...)},
			},
			"scopes": schema.SetAttribute{
				MarkdownDescription: descriptions.APIKeyScopes,
				Optional:            true,
				Computed:            true,
				ElementType:         types.StringType,
				Default:             setdefault.StaticValue(models.StringSet(rules.KeyScopes)),
				Validators:          validators.KeyScopes(),
			},
			"rotate_before": schema.StringAttribute{
				MarkdownDescription: "Replaces the key when it will expire within this duration, such as `7d` or `12h`. " +
					"It must be shorter than `expires_in`.",
				Optional: true,
			},
			"revoke_on_destroy": flagAttribute("Whether destroying or replacing the key revokes it. The default is true. "+
				"With false and `create_before_destroy`, the old key works until it expires, so rotation has no downtime.", true),
			"token": schema.StringAttribute{
				MarkdownDescription: descriptions.APIKeyToken + " The server gives it only once, so it is null for an imported key.",
				Computed:            true,
				Sensitive:           true,
			},
			"expires_at": schema.StringAttribute{
				MarkdownDescription: descriptions.APIKeyExpiresAt,
				Computed:            true,
				CustomType:          timetypes.RFC3339Type{},
			},
		},
	}
}

func (apiKeyKind) Model(key envaiclient.APIKey) apiKeyModel {
	limit := models.FromSpendLimit(*cmp.Or(key.SpendLimit, &envaiclient.SpendLimit{}))
	model := apiKeyModel{APIKey: models.FromAPIKey(key), SpendLimitBlock: models.NewSpendLimitBlock(limit)}
	if key.Token != "" {
		model.Token = types.StringValue(key.Token)
	}
	return model
}

func (apiKeyKind) ValidateConfig(key *apiKeyModel, diags *diag.Diagnostics) {
	validateRotation(key, diags)
	key.ValidateLimit(diags)
}

func (apiKeyKind) ModifyPlan(_ context.Context, change *lifecycle.Change[apiKeyModel]) {
	keepAnchorSpelling(change)
	rotateWhenDue(change)
}

// CheckWithoutLogin asks the server whether it still accepts the key's token.
func (apiKeyKind) CheckWithoutLogin(ctx context.Context, s *session.Session, key *apiKeyModel) error {
	if key.Token.IsNull() || hasExpired(key) {
		return nil // The plan replaces an expired key because of expires_at.
	}
	// Check the provider's own key first. If that is rejected too, a 401 says nothing about this
	// key.
	if _, err := s.Inventory.Models(ctx); err != nil {
		return err
	}
	accepted, err := s.Client.AcceptsKey(ctx, key.Token.ValueString())
	if err == nil && !accepted {
		return inventory.ErrEnded
	}
	return err
}

func (apiKeyKind) CheckPlan(ctx context.Context, s *session.Session, change *lifecycle.Change[apiKeyModel]) {
	checkSpendLimit(ctx, s, change)
	if change.Writes("expires_in") && change.Planned.ExpiresIn.ValueString() == "1h" && isOlderAPI(ctx, s) {
		change.Diagnostics.AddAttributeError(path.Root("expires_in"), "This server has no one-hour keys",
			`The shortest key lifetime on the older API (without projects) is "30d". Use that, or the ephemeral envai_api_key, which is revoked after the run.`)
	}
}

func (apiKeyKind) CheckReplacement(ctx context.Context, s *session.Session, old *apiKeyModel, change *lifecycle.Change[apiKeyModel]) {
	protectUnmanagedLimit(ctx, s, old, change)
	warnIfNotRevoked(s, old, change.Diagnostics)
}

func (apiKeyKind) CheckDelete(_ context.Context, s *session.Session, change *lifecycle.Change[apiKeyModel]) {
	warnIfNotRevoked(s, change.Prior, change.Diagnostics)
}

func warnIfNotRevoked(s *session.Session, key *apiKeyModel, diags *diag.Diagnostics) {
	if reason := whyNotRevoked(s, key); reason != "" && !hasExpired(key) {
		diags.AddWarning(fmt.Sprintf("This plan leaves API key %q working", key.Name.Clean()),
			fmt.Sprintf("Terraform will forget the key %s without revoking it. %s "+
				`To revoke it now, follow "Revoke a leaked key" in the authentication guide, with another key or with login alone.`, key.ID.ValueString(), reason))
	}
}

// whyNotRevoked returns "" if destroying the key revokes it.
func whyNotRevoked(s *session.Session, key *apiKeyModel) string {
	switch {
	case !key.RevokeOnDestroy.ValueBool():
		return "With revoke_on_destroy = false, it works until " + cmp.Or(key.ExpiresAt.ValueString(), "somebody revokes it") + "."
	case s.Client.UsesKey(key.ID.ValueString(), key.Token.ValueString()):
		return "The provider is using this key, and never revokes its own."
	}
	return ""
}

func (apiKeyKind) Delete(ctx context.Context, s *session.Session, key *apiKeyModel) error {
	if reason := whyNotRevoked(s, key); reason != "" {
		return lifecycle.LeftBehindError(reason)
	}
	return s.Client.RevokeAPIKey(ctx, key.ID.ValueString())
}
