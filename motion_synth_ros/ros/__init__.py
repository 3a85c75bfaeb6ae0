"""The nodes, and the conversion of their messages. Nothing else imports rclpy."""
