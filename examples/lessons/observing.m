// An observed object changes its class, and its setter gives notice.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Account : NSObject
@property(nonatomic) int balance;
@end

@implementation Account
@end

@interface Auditor : NSObject
@end

@implementation Auditor
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    printf("the balance is now %d\n", [change[NSKeyValueChangeNewKey] intValue]);
}
@end

static void show(id object) {
    printf("-class says %s, the isa %s\n", class_getName([object class]),
           object_getClassName(object));
}

int main(void) {
    Account *account = [Account new];
    Auditor *auditor = [Auditor new];
    [account addObserver:auditor
              forKeyPath:@"balance"
                 options:NSKeyValueObservingOptionNew
                 context:0];
    show(account);
    account.balance = 100;
    [account removeObserver:auditor forKeyPath:@"balance"];
    show(account);
}
