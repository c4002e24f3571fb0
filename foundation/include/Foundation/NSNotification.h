// Notifications, and the centres that they are posted to.
#pragma once

#import <Foundation/NSDictionary.h>

@class NSOperationQueue;

typedef NSString *NSNotificationName;

@interface NSNotification : NSObject <NSCopying>
+ (instancetype)notificationWithName:(NSNotificationName)name object:(id)sender;
+ (instancetype)notificationWithName:(NSNotificationName)name
                              object:(id)sender
                            userInfo:(NSDictionary *)userInfo;
- (instancetype)initWithName:(NSNotificationName)name
                      object:(id)sender
                    userInfo:(NSDictionary *)userInfo;
@property(readonly, copy) NSNotificationName name;
@property(readonly, retain) id object;
@property(readonly, copy) NSDictionary *userInfo;
@end

@interface NSNotificationCenter : NSObject
@property(class, readonly, strong) NSNotificationCenter *defaultCenter;

/// A nil name or sender stands for any. The centre owns neither the observer nor the sender.
- (void)addObserver:(id)observer
           selector:(SEL)selector
               name:(NSNotificationName)name
             object:(id)sender;
/// Pass the result to `removeObserver:`. With a queue, the poster waits until the block has run.
- (id<NSObject>)addObserverForName:(NSNotificationName)name
                            object:(id)sender
                             queue:(NSOperationQueue *)queue
                        usingBlock:(void (^)(NSNotification *notification))block;
- (void)removeObserver:(id)observer;
- (void)removeObserver:(id)observer name:(NSNotificationName)name object:(id)sender;

/// Calls the observers on this thread, in the order in which they were added.
- (void)postNotification:(NSNotification *)notification;
- (void)postNotificationName:(NSNotificationName)name object:(id)sender;
- (void)postNotificationName:(NSNotificationName)name
                      object:(id)sender
                    userInfo:(NSDictionary *)userInfo;
@end
