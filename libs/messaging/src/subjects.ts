export const streamOf = (service: string) => `holdfast-${service}`;
export const messageSubject = (to: string, from: string) => `holdfast.to.${to}.message.${from}`;
export const callSubject = (to: string, from: string) => `holdfast.to.${to}.call.${from}`;
export const deliverySubject = (service: string) => `holdfast.deliver.${service}`;
export const confirmSubject = (producer: string) => `holdfast.confirm.${producer}`;
export const querySubject = (service: string, type: string) => `holdfast.query.${service}.${type}`;
export const topicSubject = (topic: string) => `holdfast.topic.${topic}`;
