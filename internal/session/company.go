package session

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
)

// ErrProjectVisible is how [Session.ConfirmProjectGone] says that the project still exists.
var ErrProjectVisible = errors.New("the project still exists")

// RememberCompany records the company of a project, which saves CompanyOf a request.
func (s *Session) RememberCompany(projectID, companyID string) {
	s.projects.companies.set(projectID, companyID)
}

// CompanyOf returns the id of a project's company. It needs a login.
func (s *Session) CompanyOf(ctx context.Context, projectID string) (string, error) {
	return s.projects.companies.get(projectID, func() (string, error) {
		project, err := s.Client.GetProject(ctx, projectID)
		return project.CompanyID, err
	})
}

// ConfirmProjectGone returns nil only if the project has been deleted. The API answers "not
// found" both for a deleted project and for one that the user may no longer see. An admin sees
// all projects, so the answer is trusted only if an admin-only endpoint of the company also
// works. If companyID is empty, the company that this run has remembered for the project is
// used.
func (s *Session) ConfirmProjectGone(ctx context.Context, projectID, companyID string) error {
	_, err := s.projects.deleted.get(projectID, func() (struct{}, error) {
		return struct{}{}, s.confirmProjectGone(ctx, projectID, companyID)
	})
	return err
}

func (s *Session) confirmProjectGone(ctx context.Context, projectID, companyID string) error {
	_, err := s.Client.GetProject(ctx, projectID)
	switch {
	case err == nil:
		return ErrProjectVisible
	case !envaiclient.IsNotFound(err):
		return err
	}

	const advice = "That does not prove that it was deleted, so the state is unchanged. " +
		"Use the login of a company admin. If the project really is gone, forget this object with `terraform state rm`"
	if companyID == "" {
		if companyID, err = s.CompanyOf(ctx, projectID); err != nil {
			return fmt.Errorf("the login cannot see the project %s, and the state does not say which company it was in. "+
				"That does not prove that it was deleted, so the state is unchanged. "+
				"Ask a company admin for access. If the project really is gone, forget this object with `terraform state rm`", projectID)
		}
	}
	_, err = s.Client.GetWallet(ctx, companyID)
	if envaiclient.IsNotFound(err) || envaiclient.IsForbidden(err) {
		return fmt.Errorf("the login cannot see the project %s, and is not an admin of its company %s. %s", projectID, companyID, advice)
	}
	return err
}
