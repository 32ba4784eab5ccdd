package resources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/suite"
	"terraform-provider-envai/internal/validators"
)

var _ resource.ResourceWithModifyPlan = evaluationResource{}

// evaluationResource records whether a team passed a suite, and exactly what was tested. It
// has no object on the server, so it has nothing to import or delete.
type evaluationResource struct{ engine *lifecycle.Engine }

type evaluationModel struct {
	ProjectID    types.String  `tfsdk:"project_id"`
	TeamID       types.String  `tfsdk:"team_id"`
	WorkspaceID  types.String  `tfsdk:"workspace_id"`
	SuiteFile    types.String  `tfsdk:"suite_file"`
	Triggers     types.Map     `tfsdk:"triggers"`
	Concurrency  types.Int64   `tfsdk:"concurrency"`
	MaxCostUSD   types.Float64 `tfsdk:"max_cost_usd"`
	Timeout      types.String  `tfsdk:"timeout"`
	KeepChats    types.Bool    `tfsdk:"keep_chats"`
	JUnitFile    types.String  `tfsdk:"junit_file"`
	MarkdownFile types.String  `tfsdk:"markdown_file"`

	// These two are known in the plan, so the apply can run only the suite that the plan checked.
	SuiteHash types.String `tfsdk:"suite_hash"`
	MaxTurns  types.Int64  `tfsdk:"max_turns"`

	evaluationResult
}

// evaluationResult is unknown in the plan of every create and update. The apply plans again, may
// find another reason to run, and cannot make a known value unknown then.
type evaluationResult struct {
	Passed         types.Bool    `tfsdk:"passed"`
	Cases          types.Int64   `tfsdk:"cases"`
	CostUSD        types.Float64 `tfsdk:"cost_usd"`
	DeploymentHash types.String  `tfsdk:"deployment_hash"`
}

func (evaluationResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_evaluation"
}

func (evaluationResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	projectID := lifecycle.ProjectIDAttribute("evaluation")
	projectID.MarkdownDescription = "The project of the team and the workspace. The default is the workspace's project, " +
		"and any but the provider's needs the provider's `login`. Changing it replaces the evaluation. Null on the older API (without projects)."
	reportFile := func(format string) schema.StringAttribute {
		return schema.StringAttribute{
			MarkdownDescription: "A file to overwrite with a " + format + " report after each run, pass or fail. It quotes the answers of failed cases.",
			Optional:            true,
			Validators:          validators.Of(rules.NotBlank),
		}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Tests a team with a [suite](../guides/suites.md) of cases. If the suite does not pass, the apply fails, " +
			"whatever depends on this resource is held back, and every later apply runs the suite again until it passes.\n\n" +
			"It runs when it is created, and again when the suite, a file that the suite names, `triggers`, the team, its agents, " +
			"their tools or the project's skills change. Otherwise the plan is empty and nothing is billed. " +
			"A plan checks the suite and starts no turn. No answer goes into state, and destroying it calls nothing.\n\n" +
			"`team_id` makes it wait for the team's agents and tools. Nothing refers to a skill, so list the project's skills in `depends_on`. " +
			"[Testing a deployment](../guides/testing-a-deployment.md) shows how to test before a change goes live.",
		Attributes: map[string]schema.Attribute{
			"project_id":   projectID,
			"team_id":      requiredString("The team to test.", validators.IDOf("envai_team", rules.TeamID)),
			"workspace_id": requiredString("The workspace for the scratch chats.", validators.IDOf("envai_workspace", rules.WorkspaceID)),
			"suite_file": requiredString("The path of the suite: a YAML, JSON or CSV file. Only its content matters, so moving the file is not a change.",
				rules.NotBlank),
			"triggers": schema.MapAttribute{
				MarkdownDescription: "Values that run the suite again when they change, such as the id of an `envai_wiki_sync` or a hash of a workspace file.",
				Optional:            true,
				ElementType:         types.StringType,
			},
			"concurrency": schema.Int64Attribute{
				MarkdownDescription: fmt.Sprintf("How many chats run at once, from 1 to %d. The default is %d.", suite.MaxConcurrency, suite.DefaultConcurrency),
				Optional:            true,
				Computed:            true,
				Default:             int64default.StaticInt64(suite.DefaultConcurrency),
				Validators:          []validator.Int64{int64validator.Between(1, suite.MaxConcurrency)},
			},
			"max_cost_usd": schema.Float64Attribute{
				MarkdownDescription: "A budget for one run. Once the cost reaches it or is unknown, no turn starts and the run fails. " +
					"Turns that have started are finished, and the judge of `llm-rubric` is not counted.",
				Optional:   true,
				Validators: []validator.Float64{float64validator.AtLeast(0), float64validator.NoneOf(0)},
			},
			"timeout": schema.StringAttribute{
				MarkdownDescription: "How long each turn may take, such as `90s`. The default is `" + defaultTurnTimeout + "`.",
				Optional:            true,
				Computed:            true,
				Default:             stringdefault.StaticString(defaultTurnTimeout),
				Validators:          validators.Of(rules.Timeout),
			},
			"keep_chats": flagAttribute("Keep the scratch chats. The team cannot be deleted while they exist. "+
				"Must be `true` on the older API (without projects), which cannot delete chats.", false),
			"junit_file":    reportFile("JUnit XML"),
			"markdown_file": reportFile("Markdown"),

			"suite_hash": schema.StringAttribute{
				MarkdownDescription: "A hash of the suite and the files that it names. If they change between plan and apply, the apply fails.",
				Computed:            true,
			},
			"max_turns": schema.Int64Attribute{MarkdownDescription: "The most turns that one run can bill. The plan shows it.", Computed: true},
			"passed":    schema.BoolAttribute{MarkdownDescription: "Whether the last run passed. It is `false` only after an apply that failed.", Computed: true},
			"cases":     schema.Int64Attribute{MarkdownDescription: "How many cases the suite had in the last run.", Computed: true},
			"cost_usd":  schema.Float64Attribute{MarkdownDescription: "What the turns of the last run cost. Null if the server does not know.", Computed: true},
			"deployment_hash": schema.StringAttribute{
				MarkdownDescription: "A hash of the team, its agents, their tools and the project's skills as they were tested. " +
					"Null if the apply changed them during the run.",
				Computed: true,
			},
		},
	}
}

var defaultTurnTimeout = fmt.Sprintf("%.0fm", suite.DefaultTimeout.Minutes())

func (evaluationResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// options leaves out the report files, and what is not known yet.
func (m *evaluationModel) options() suite.Options {
	timeout, _ := rules.ParseTimeout(m.Timeout.ValueString()) // it has been validated
	return suite.Options{
		TeamID:      m.TeamID.ValueString(),
		WorkspaceID: m.WorkspaceID.ValueString(),
		Concurrency: int(m.Concurrency.ValueInt64()),
		MaxCostUSD:  m.MaxCostUSD.ValueFloat64Pointer(),
		Timeout:     timeout,
		KeepChats:   m.KeepChats.ValueBool(),
	}
}
