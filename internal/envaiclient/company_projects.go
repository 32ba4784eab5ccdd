package envaiclient

import "context"

// Project holds workspaces, tools, agents, teams, skills and keys.
type Project struct {
	ID          string `json:"id"`
	CompanyID   string `json:"company_id"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

func (p Project) hasRequiredFields() bool { return p.ID != "" && p.CompanyID != "" }
func (p Project) key() string             { return p.ID }

// ProjectFields is all that can be written to a project. An update sends both.
type ProjectFields struct {
	Name, Description string
}

func (f ProjectFields) body() any {
	return struct {
		Name        string   `json:"name"`
		Description nullable `json:"description"`
	}{f.Name, nullable(f.Description)}
}

// ListProjects returns the projects of a company that the signed-in person can see.
func (c *Client) ListProjects(ctx context.Context, companyID string) ([]Project, error) {
	return wholeList[Project](ctx, c, c.adminCall("listCompanyProjects", "GET /companies/{}/projects", companyID))
}

// GetProject returns one project. A project that the person cannot see is not found, like a deleted one.
func (c *Client) GetProject(ctx context.Context, id string) (Project, error) {
	return callForObject[Project](ctx, c, c.adminCall("getProject", "GET /projects/{}", id))
}

// CreateProject makes an empty project.
func (c *Client) CreateProject(ctx context.Context, companyID string, fields ProjectFields) (Project, error) {
	return callForObject[Project](ctx, c, c.adminCall("createProject", "POST /companies/{}/projects", companyID).json(fields.body()))
}

// UpdateProject replaces a project's name and description.
func (c *Client) UpdateProject(ctx context.Context, id string, fields ProjectFields) (Project, error) {
	return callForObject[Project](ctx, c, c.adminCall("updateProject", "PUT /projects/{}", id).json(fields.body()))
}

// DeleteProject deletes a project with everything in it.
func (c *Client) DeleteProject(ctx context.Context, id string) error {
	_, err := callForObject[deletionReply](ctx, c, c.adminCall("deleteProject", "DELETE /projects/{}", id))
	return err
}
