package agent

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/model"
)

// checkImages returns the images with their media types, if the model can be shown them.
func (s Settings) checkImages(images []event.Image) ([]event.Image, error) {
	if len(images) > 0 && s.Traits.Blind {
		return nil, fmt.Errorf("%s takes no images; leave them out, or choose another model with --model", s.ModelName)
	}
	size := 0
	images = slices.Clone(images)
	for i, image := range images {
		if size += len(image.Data); size > s.ImageBytes {
			return nil, fmt.Errorf("the images are over %d bytes; scale them down, or raise [limits].image_bytes", s.ImageBytes)
		}
		images[i].MediaType = http.DetectContentType(image.Data)
		if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, images[i].MediaType) {
			return nil, fmt.Errorf("image %d is not PNG, JPEG, GIF or WebP; save it as one of those", i+1)
		}
	}
	return images, nil
}

func hasImages(m model.Message) bool { return len(m.Images) > 0 }

func aboutImages(cause string) bool {
	return slices.ContainsFunc([]string{"image", "vision", "multimodal"}, func(word string) bool { return strings.Contains(strings.ToLower(cause), word) })
}
