package inventory

import (
	"context"
	"errors"
	"sync"

	"terraform-provider-envai/internal/envaiclient"
)

// ProjectLocator knows the company of a project, and can prove that a project was deleted.
type ProjectLocator interface {
	CompanyOf(ctx context.Context, projectID string) (string, error)
	ConfirmProjectGone(ctx context.Context, projectID, companyID string) error
}

// Administration caches projects, members and spend limits for one run. They belong to companies,
// so all projects of a run share one Administration.
type Administration struct {
	client  *envaiclient.Client
	locator ProjectLocator

	projects       collections[envaiclient.Project] // by company
	companyMembers collections[CompanyMember]       // by company
	projectMembers [projectMemberViews]collections[ProjectMember]
	spendLimits    *Collection[ProjectSpendLimit]

	liftedLimits sync.Map // project id to the envaiclient.SpendLimit that this run has lifted
	adminChecks  sync.Map // company id to func() error
	findUser     sync.Once
	user         envaiclient.User
	untilInvited SharedDeadline
}

// NewAdministration returns an Administration that has read nothing yet.
func NewAdministration(client *envaiclient.Client, locator ProjectLocator) *Administration {
	a := &Administration{client: client, locator: locator}
	projectID := func(limit ProjectSpendLimit) string { return limit.ProjectID }
	a.spendLimits = newCollection(endpoints[ProjectSpendLimit]{get: a.getSpendLimit, key: projectID, name: projectID, uniqueNames: true})
	return a
}

// CheckAdmin returns an error if the server says that the signed-in person is not an admin of the
// company. It asks once for each company.
func (a *Administration) CheckAdmin(ctx context.Context, companyID string) error {
	check, _ := a.adminChecks.LoadOrStore(companyID, sync.OnceValue(func() error {
		_, err := a.client.GetWallet(ctx, companyID)
		if envaiclient.IsForbidden(err) || envaiclient.IsNotFound(err) || envaiclient.IsUnsupported(err) {
			return ExplainAdminRefusal(err)
		}
		return nil // Any other failure says nothing about the role.
	}))
	return check.(func() error)()
}

// IsSignedInUser reports whether this is the id of the signed-in person. It is false if that cannot be found out.
func (a *Administration) IsSignedInUser(ctx context.Context, userID string) bool {
	a.findUser.Do(func() { a.user, _ = a.client.CurrentUser(ctx) })
	return a.user.ID == userID
}

// Projects returns the projects of a company or, if its id is empty, of every company that the person can see.
func (a *Administration) Projects(companyID string) *Collection[envaiclient.Project] {
	return a.projects.of(companyID, endpoints[envaiclient.Project]{
		list: func(ctx context.Context) ([]envaiclient.Project, error) {
			projects, err := a.listProjects(ctx, companyID)
			return projects, ExplainAdminRefusal(err)
		},
		get: func(ctx context.Context, id string) (envaiclient.Project, error) {
			project, err := a.client.GetProject(ctx, id)
			return project, a.goneWithProject(ctx, err, id, companyID)
		},
		key:  func(p envaiclient.Project) string { return p.ID },
		name: func(p envaiclient.Project) string { return p.Name },
	})
}

func (a *Administration) listProjects(ctx context.Context, companyID string) ([]envaiclient.Project, error) {
	if companyID != "" {
		return a.client.ListProjects(ctx, companyID)
	}
	companies, err := a.client.ListCompanies(ctx)
	if err != nil {
		return nil, err
	}
	var all []envaiclient.Project
	for _, company := range companies {
		projects, err := a.client.ListProjects(ctx, company.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, projects...)
	}
	return all, nil
}

// goneWithProject interprets the error of a call inside a project. A 404 becomes ErrGone if the
// project is confirmed to be deleted, and an ordinary error otherwise.
func (a *Administration) goneWithProject(ctx context.Context, err error, projectID, companyID string) error {
	switch {
	case !envaiclient.IsNotFound(err):
		return ExplainAdminRefusal(err)
	case companyID == "":
		return explainHidingNotFound(err)
	}
	if unproven := a.locator.ConfirmProjectGone(ctx, projectID, companyID); unproven != nil {
		return errors.New(envaiclient.Explain(err) + "\n\n" + envaiclient.Explain(unproven))
	}
	return ErrGone
}

// explainHidingNotFound adds the likely cause to an error. It turns a 404 into an ordinary error,
// because a Collection would conclude from it that the object was deleted.
func explainHidingNotFound(err error) error {
	if envaiclient.IsNotFound(err) {
		return errors.New(ExplainAdminRefusal(err).Error())
	}
	return ExplainAdminRefusal(err)
}

// ProjectSpendLimit is the cap of a project.
type ProjectSpendLimit struct {
	envaiclient.SpendLimit
	ProjectID, CompanyID string
}

// SpendLimits returns the caps that are set, by project id.
func (a *Administration) SpendLimits() *Collection[ProjectSpendLimit] { return a.spendLimits }

func (a *Administration) getSpendLimit(ctx context.Context, projectID string) (ProjectSpendLimit, error) {
	companyID, err := a.locator.CompanyOf(ctx, projectID)
	if err != nil {
		return ProjectSpendLimit{}, explainHidingNotFound(err)
	}
	status, err := a.client.GetProjectSpendLimit(ctx, projectID)
	if err == nil && status.Amount == nil {
		err = ErrGone
	}
	return ProjectSpendLimit{status.SpendLimit, projectID, companyID}, a.goneWithProject(ctx, err, projectID, companyID)
}

// SetSpendLimit sends one request that replaces a project's cap.
func (a *Administration) SetSpendLimit(ctx context.Context, projectID string, limit envaiclient.SpendLimit) (ProjectSpendLimit, error) {
	companyID, err := a.locator.CompanyOf(ctx, projectID)
	if err != nil {
		return ProjectSpendLimit{}, explainHidingNotFound(err)
	}
	status, err := a.client.SetProjectSpendLimit(ctx, projectID, limit)
	return ProjectSpendLimit{status.SpendLimit, projectID, companyID}, explainHidingNotFound(err)
}

// LiftSpendLimit sends one request that lifts a project's cap, and remembers the cap for RestoreSpendLimit.
func (a *Administration) LiftSpendLimit(ctx context.Context, projectID string, current envaiclient.SpendLimit) error {
	a.liftedLimits.Store(projectID, current)
	_, err := a.SetSpendLimit(ctx, projectID, envaiclient.SpendLimit{})
	return err
}

// RestoreSpendLimit sets a project's cap again, if this run has lifted it.
func (a *Administration) RestoreSpendLimit(ctx context.Context, projectID string) (wasLifted bool, err error) {
	limit, wasLifted := a.liftedLimits.Load(projectID)
	if wasLifted {
		_, err = a.SetSpendLimit(ctx, projectID, limit.(envaiclient.SpendLimit))
	}
	return wasLifted, err
}
