// Qualities of service. They order the work that waits for a thread; threads have no priorities.
#pragma once

#include <objc/objc-api.h>

typedef OBJC_ENUM(unsigned int, qos_class_t){
    QOS_CLASS_USER_INTERACTIVE = 0x21, QOS_CLASS_USER_INITIATED = 0x19,
    QOS_CLASS_DEFAULT = 0x15,          QOS_CLASS_UTILITY = 0x11,
    QOS_CLASS_BACKGROUND = 0x09,       QOS_CLASS_UNSPECIFIED = 0x00,
};

#define QOS_MIN_RELATIVE_PRIORITY (-15)

OBJC_EXPORT qos_class_t qos_class_self(void);
OBJC_EXPORT qos_class_t qos_class_main(void);
