#import <Foundation/Foundation.h>

@interface Team : NSObject
@property NSMutableArray *members;
@property(unsafe_unretained) id league;
@end

@implementation Team
@end

int main(void) {
    @autoreleasepool {
        Team *team = [Team new];
        team.members = [NSMutableArray arrayWithObjects:@"Ada", @36, nil];
        team.league = team;
        [team.members addObject:team];
    }
}
