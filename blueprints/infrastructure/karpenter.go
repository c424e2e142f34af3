package infrastructure

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// interruptions are the events after which Karpenter drains or forgets a node.
var interruptions = []string{
	"AWS Health Event",
	"EC2 Capacity Reservation Instance Interruption Warning",
	"EC2 Instance Rebalance Recommendation",
	"EC2 Instance State-change Notification",
	"EC2 Spot Instance Interruption Warning",
}

func (b *builder) interruptionQueue() {
	if b.env.Builtin(model.Karpenter) == nil {
		return
	}
	const retentionSeconds = 300
	file, names := b.root.File("karpenter.tf"), b.env.InterruptionQueue()
	queue := file.Resource("aws_sqs_queue", "karpenter",
		tf.Str("name", names.Name), tf.Flag("sqs_managed_sse_enabled", true),
		tf.Gap, tf.Comment("Spot gives two minutes' notice, so an older message is of no use."), tf.Num("message_retention_seconds", retentionSeconds))

	// Whoever can write to the queue can have nodes drained.
	fromRule := model.Allow("AcceptEvents", "sqs:SendMessage").To("Service", "events.amazonaws.com").On(names.ARN).When("ArnEquals", "aws:SourceArn", names.RuleARN)
	file.Resource("aws_sqs_queue_policy", "karpenter",
		tf.Attr("queue_url", queue.Attr("url")), tf.Gap, tf.Attr("policy", b.iam(file).Document(fromRule, requireTLS("sqs", names.ARN))))

	pattern := value.Map{"source": value.Texts("aws.ec2", "aws.health"), "detail-type": value.Texts(interruptions...)}
	rule := file.Resource("aws_cloudwatch_event_rule", "karpenter",
		tf.Str("name", names.Name), tf.Str("description", "Tells Karpenter of instances that are about to go."),
		tf.Gap, tf.Attr("event_pattern", b.lates.JSON(pattern)))
	file.Resource("aws_cloudwatch_event_target", "karpenter",
		tf.Attr("rule", rule.Attr("name")), tf.Str("target_id", "queue"), tf.Attr("arn", queue.ARN()))
}
