resource "aws_sqs_queue" "karpenter" {
  name                    = "works-dev-karpenter"
  sqs_managed_sse_enabled = true

  # Spot gives two minutes' notice, so an older message is of no use.
  message_retention_seconds = 300
}

resource "aws_sqs_queue_policy" "karpenter" {
  queue_url = aws_sqs_queue.karpenter.url

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid       = "AcceptEvents"
        Effect    = "Allow"
        Principal = { Service = "events.amazonaws.com" }
        Action    = "sqs:SendMessage"
        Resource  = "arn:aws:sqs:eu-west-1:123456789012:works-dev-karpenter"
        Condition = {
          ArnEquals = {
            "aws:SourceArn" = "arn:aws:events:eu-west-1:123456789012:rule/works-dev-karpenter"
          }
        }
      },
      {
        Sid       = "RequireTLS"
        Effect    = "Deny"
        Principal = "*"
        Action    = "sqs:*"
        Resource  = "arn:aws:sqs:eu-west-1:123456789012:works-dev-karpenter"
        Condition = { Bool = { "aws:SecureTransport" = "false" } }
      },
    ]
  })
}

resource "aws_cloudwatch_event_rule" "karpenter" {
  name        = "works-dev-karpenter"
  description = "Tells Karpenter of instances that are about to go."

  event_pattern = jsonencode({
    "detail-type" = [
      "AWS Health Event",
      "EC2 Capacity Reservation Instance Interruption Warning",
      "EC2 Instance Rebalance Recommendation",
      "EC2 Instance State-change Notification",
      "EC2 Spot Instance Interruption Warning",
    ]
    source = ["aws.ec2", "aws.health"]
  })
}

resource "aws_cloudwatch_event_target" "karpenter" {
  rule      = aws_cloudwatch_event_rule.karpenter.name
  target_id = "queue"
  arn       = aws_sqs_queue.karpenter.arn
}
