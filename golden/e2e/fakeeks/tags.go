package fakeeks

import (
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/eks"
)

func (s *Server) routeTags() {
	route(s, "ListTagsForResource", "GET /tags/{arn}", func(c *call, _ *noBody) (*eks.ListTagsForResourceOutput, error) {
		tags, err := s.tags(c)
		if err != nil {
			return nil, err
		}
		return &eks.ListTagsForResourceOutput{Tags: amended(*tags, nil, nil)}, nil
	})
	route(s, "TagResource", "POST /tags/{arn}", s.retag)
	route(s, "UntagResource", "DELETE /tags/{arn}", s.retag)
}

func (s *Server) retag(c *call, in *eks.TagResourceInput) (*noBody, error) {
	tags, err := s.tags(c)
	if err != nil {
		return nil, err
	}
	*tags = amended(*tags, in.Tags, c.URL.Query()["tagKeys"])
	s.record(c, new(c.PathValue("arn")), nil)
	return &noBody{}, nil
}

// tags finds the tags of the resource in the path, and sets the call's cluster to its cluster.
func (s *Server) tags(c *call) (*map[string]string, error) {
	for _, cl := range s.clusters {
		byARN := map[string]*map[string]string{*cl.Arn: &cl.Tags}
		for _, group := range cl.nodegroups {
			byARN[*group.NodegroupArn] = &group.Tags
		}
		for _, addon := range cl.addons {
			byARN[*addon.AddonArn] = &addon.Tags
		}
		for _, entry := range cl.entries {
			byARN[*entry.AccessEntryArn] = &entry.Tags
		}
		for _, a := range cl.associations {
			byARN[*a.AssociationArn] = &a.Tags
		}
		if tags := byARN[c.PathValue("arn")]; tags != nil {
			c.cluster = cl
			return tags, nil
		}
	}
	return nil, refuse("NotFoundException", "No resource found for ARN: %s", c.PathValue("arn"))
}

func amended(old, set map[string]string, remove []string) map[string]string {
	result := map[string]string{}
	maps.Copy(result, old)
	for _, key := range remove {
		delete(result, key)
	}
	maps.Copy(result, set)
	return result
}
