package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

func (r *managed[M, O]) Listable() bool {
	_, ok := r.kind.(Lister[O])
	return ok
}

func (r *managed[M, O]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	listed := "the project's " + r.description.Noun + "s"
	if r.location == inCompany {
		listed = "the " + r.description.Noun + "s that the provider's `login` can see,"
		resp.Schema.Attributes = map[string]schema.Attribute{companyID: schema.StringAttribute{
			MarkdownDescription: "The company to list. The default is every company of the signed-in person.",
			Optional:            true,
			Validators:          validators.Of(validators.IDOf("envai_company", rules.CompanyID)),
		}}
	}
	resp.Schema.MarkdownDescription = "Lists " + listed + " by name, for `terraform query`. " +
		"Terraform stops at the block's `limit`, 100 by default; there is a warning when there are more."
	if r.location == inProject {
		resp.Schema.Attributes = map[string]schema.Attribute{projectID: schema.StringAttribute{
			MarkdownDescription: "The project to list." + descriptions.DefaultProject,
			Optional:            true,
			Validators:          validators.ProjectID(),
		}}
	}
}

func (r *managed[M, O]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	var project types.String
	if r.location == inProject && !req.Config.Raw.IsNull() {
		diags.Append(req.Config.GetAttribute(ctx, path.Root(projectID), &project)...)
	}
	scope := new(M)
	if r.location == inCompany && !req.Config.Raw.IsNull() {
		var company types.String
		diags.Append(req.Config.GetAttribute(ctx, path.Root(companyID), &company)...)
		values.Set(scope, companyID, company)
	}
	objects := r.listed(ctx, project, scope, &diags)
	if diags.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	if req.Limit > 0 && int64(len(objects)) > req.Limit {
		diags.AddWarning(fmt.Sprintf("Only %d of %d %ss are listed", req.Limit, len(objects), r.description.Noun),
			fmt.Sprintf("Set limit = %d or more in the list block to get them all.", len(objects)))
		objects = objects[:req.Limit]
	}

	stream.Results = func(push func(list.ListResult) bool) {
		for _, object := range objects {
			model := r.importedModel(object)
			if r.location == inProject {
				values.Set(model, projectID, project) // The generated blocks name the project only if the query does.
			}
			result := req.NewListResult(ctx)
			result.DisplayName = plaintext.Line(values.GetString(model, r.description.Name), rules.MaxNameLength)
			result.Diagnostics, diags = diags, nil // Send warnings with the first result, because Terraform stops reading at the limit.
			r.setIdentity(ctx, result.Identity, model)
			if req.IncludeResource {
				r.encode(ctx, &result.Resource.Raw, model, &result.Diagnostics)
				keepTextVerbatim(ctx, result.Resource, &result.Diagnostics)
			}
			if !push(result) {
				return
			}
		}
	}
}

func (r *managed[M, O]) listed(ctx context.Context, project types.String, scope *M, diags *diag.Diagnostics) []O {
	s, ok := r.engine.Handle.Session(diags)
	if !ok {
		return nil
	}
	var objects []O
	s, err := s.ForProject(ctx, project.ValueString())
	if err == nil {
		objects, err = r.kind.Collection(s, scope).All(ctx)
	}
	if err != nil {
		session.Report(diags, "Cannot list "+r.description.Noun+"s", err)
	}
	return slices.DeleteFunc(objects, func(object O) bool { return !r.kind.(Lister[O]).IsListed(object) })
}
