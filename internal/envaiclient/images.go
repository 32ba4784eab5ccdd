package envaiclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"time"
)

// ImageRequest asks for an image. Model, Prompt and WebhookURL are required.
type ImageRequest struct {
	Model         string          `json:"model"`
	Prompt        string          `json:"prompt"`
	WebhookURL    string          `json:"webhook_url"`
	Resolution    string          `json:"resolution,omitempty"`
	Dimensions    Dimensions      `json:"dimensions,omitzero"`
	AspectRatio   string          `json:"aspect_ratio,omitempty"`
	Format        string          `json:"format,omitempty"`
	Quality       int             `json:"quality,omitempty"`
	ModelSettings json.RawMessage `json:"model_settings,omitempty"`
	Providers     []string        `json:"providers,omitempty"`
	// InputImages cannot be used together with InputImage, MaskImage or ObjectsImage.
	InputImages  []InputImage `json:"input_images,omitempty"`
	InputImage   InputImage   `json:"input_image,omitzero"`
	MaskImage    InputImage   `json:"mask_image,omitzero"`
	ObjectsImage InputImage   `json:"objects_image,omitzero"`
	// IdempotencyKey needs the current API. If it is set, a request whose reply is lost is sent again.
	IdempotencyKey string `json:"-"`
}

// Dimensions is a size in pixels.
type Dimensions struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// InputImage is an image to start from. Type says what Payload is: url, base64 or upload_id.
type InputImage struct {
	Type      string `json:"type"`
	Payload   string `json:"payload"`
	Reference string `json:"reference,omitempty"`
	MIMEType  string `json:"mime_type,omitempty"`
}

// ImageGeneration is the state of a request. The server purges it after two hours.
type ImageGeneration struct {
	ID string `json:"id"`
	// Status ends as succeeded, failed or cancelled.
	Status   string     `json:"status"`
	Provider string     `json:"provider"`
	Model    string     `json:"model"`
	Files    []Artifact `json:"files"`
	Error    *struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
	Result      json.RawMessage `json:"result"`
	Price       *Price          `json:"price"`
	CostUSD     *float64        `json:"cost_usd"`
	CreatedAt   time.Time       `json:"created_at"`
	CompletedAt *time.Time      `json:"completed_at"`
	ExpiresAt   time.Time       `json:"expires_at"`
}

func (g ImageGeneration) hasRequiredFields() bool { return g.ID != "" }

// Price is what an image costs. Amount is empty when that is unknown.
type Price struct {
	Amount   json.Number `json:"amount"`
	Currency string      `json:"currency"`
}

// Artifact is a generated file.
type Artifact struct {
	ID          string `json:"artifact_id"`
	MIMEType    string `json:"mime_type"`
	Size        int64  `json:"size"`
	DownloadURL string `json:"download_url"`
}

// ImageUpload is an input image that one generation may name, within two hours.
type ImageUpload struct {
	ID               string    `json:"id"`
	MIMEType         string    `json:"mime_type"`
	Size             int64     `json:"size"`
	OriginalFilename string    `json:"original_filename"`
	ExpiresAt        time.Time `json:"expires_at"`
}

func (u ImageUpload) hasRequiredFields() bool { return u.ID != "" }

// ImageModel is a model that generates images.
type ImageModel struct {
	Model        string   `json:"model"`
	Providers    []string `json:"providers"`
	PriceClasses []struct {
		Key          string `json:"key"`
		Label        string `json:"label"`
		AveragePrice Price  `json:"average_price"`
	} `json:"price_classes"`
	ModelSettings json.RawMessage `json:"model_settings"`
}

func (m ImageModel) hasRequiredFields() bool { return m.Model != "" }

// ImageTest is what the test route says it received.
type ImageTest struct {
	Status     string `json:"status"`
	Prompt     string `json:"prompt"`
	ModelCode  string `json:"model_code"`
	FilesCount int    `json:"files_count"`
}

func (t ImageTest) hasRequiredFields() bool { return t.Status != "" }

// CreateImageGeneration starts to generate an image.
func (c *Client) CreateImageGeneration(ctx context.Context, image ImageRequest) (ImageGeneration, error) {
	r := c.call("createImageGeneration", "POST /images/generations").json(image)
	if image.IdempotencyKey != "" {
		r.retryableWithKey(image.IdempotencyKey).currentOnly("idempotent image requests")
	}
	return callForObject[ImageGeneration](ctx, c, r)
}

// GetImageGeneration returns the state of a generation.
func (c *Client) GetImageGeneration(ctx context.Context, id string) (ImageGeneration, error) {
	return callForObject[ImageGeneration](ctx, c, c.call("getImageGeneration", "GET /images/generations/{}", id))
}

// UploadImage stores an input image.
func (c *Client) UploadImage(ctx context.Context, file Upload) (ImageUpload, error) {
	return callForObject[ImageUpload](ctx, c, c.call("uploadImage", "POST /images/uploads").multipart(nil, "file", file))
}

// ListImageModels returns the models that generate images.
func (c *Client) ListImageModels(ctx context.Context) ([]ImageModel, error) {
	return callForList[ImageModel](ctx, c, c.call("listImageModels", "GET /images/models"))
}

// TestImageGeneration calls the echo route that only local and test servers have.
func (c *Client) TestImageGeneration(ctx context.Context, prompt, modelCode string, files ...Upload) (ImageTest, error) {
	fields := map[string]string{"prompt": prompt, "model_code": modelCode}
	// PHP keeps only the last of several parts whose name lacks the brackets.
	r := c.call("testGenerateImage", "POST /tests/images/generate").as(noCredential).multipart(fields, "files[]", files...)
	return callForObject[ImageTest](ctx, c, r)
}

// DownloadArtifact returns the bytes behind an [Artifact]'s DownloadURL. It
// takes only the signed query from that URL, unchanged, and sends no API key.
func (c *Client) DownloadArtifact(ctx context.Context, downloadURL string) (io.ReadCloser, error) {
	r := c.call("downloadArtifact", "GET /artifacts/download").as(noCredential)
	link, err := url.Parse(downloadURL)
	if err != nil || !c.isOrigin(c.origin.ResolveReference(link)) || link.User != nil ||
		(link.Path != r.url.Path && apiPrefix+link.Path != r.url.Path) || !isVisibleASCII(link.RawQuery) {
		return nil, c.failure(r, errors.New("the link is not an artifact download on this server"))
	}
	r.url.RawQuery = link.RawQuery
	return c.download(ctx, r)
}
